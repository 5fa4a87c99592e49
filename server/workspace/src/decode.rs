//! JSON arguments as they are really sent: `dryRun` for `dry_run`, `"true"` for `true`, one item for a list, and null for nothing.

use serde::de::value::MapDeserializer;
use serde::de::{Deserializer, IntoDeserializer, Visitor};
use serde_json::{Error, Value};

pub struct Lenient(pub Value);

impl Lenient {
    /// A flag or a number may come in a string.
    fn unquoted(self) -> Value {
        self.0.as_str().and_then(|text| serde_json::from_str(&text.to_lowercase()).ok()).unwrap_or(self.0)
    }
}

impl<'de> Deserializer<'de> for Lenient {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.0.deserialize_any(visitor)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.unquoted().deserialize_bool(visitor)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.unquoted().deserialize_u64(visitor)
    }

    /// A place, or a blob of digits alone, may come as a number.
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Number(number) => visitor.visit_string(number.to_string()),
            other => other.deserialize_string(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::String(text) => {
                Value::from(serde_json::from_str::<Vec<String>>(&text).unwrap_or_else(|_| vec![text]))
            }
            other => other,
        }
        .deserialize_seq(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.0.deserialize_enum(name, variants, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let Value::Object(object) = self.0 else { return self.0.deserialize_any(visitor) };
        let given = object.into_iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| {
            let field = fields.iter().find(|field| field.replace('_', "").eq_ignore_ascii_case(&key));
            (field.map_or(key, |field| (*field).to_owned()), Self(value))
        });
        visitor.visit_map(MapDeserializer::new(given))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 f32 f64 char str bytes byte_buf unit unit_struct newtype_struct tuple tuple_struct
        map identifier ignored_any
    }
}

impl IntoDeserializer<'_, Error> for Lenient {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
