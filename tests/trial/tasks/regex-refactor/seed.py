import shutil

from support import cut, replace

# Without its optional dependency, the crate builds offline.
shutil.rmtree("benches")
cut("Cargo.toml", "[[bench]]", "[features]")
replace("Cargo.toml", 'arbitrary = ["dep:arbitrary"]', "arbitrary = []")
