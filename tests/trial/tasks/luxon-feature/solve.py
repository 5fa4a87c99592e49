from support import replace


def before(module: str, anchor: str, new: str) -> None:
    replace(f"src/{module}.js", anchor, new + anchor)


before(
    "impl/util",
    "export function validateWeekSettings(",
    """\
export function validateFiscalYearStart(month) {
  if (!integerBetween(month, 1, 12)) throw new InvalidArgumentError("Invalid fiscal year start");
  return month;
}

""",
)
for module in ["settings", "impl/locale"]:
    before(module, "validateWeekSettings } from", "validateFiscalYearStart, ")
before("settings", "  defaultWeekSettings = null;\n", "  defaultFiscalYearStart = 1,\n")
before(
    "settings",
    "  /**\n   * @typedef {Object} WeekSettings",
    """\
  static get defaultFiscalYearStart() {
    return defaultFiscalYearStart;
  }

  static set defaultFiscalYearStart(month) {
    defaultFiscalYearStart = validateFiscalYearStart(month);
  }

""",
)

for old, new in [
    ("opts.defaultToEN\n", "opts.defaultToEN,\n      opts.fiscalYearStart\n"),
    ("defaultToEN = false) {", "defaultToEN = false, fiscalYearStart = Settings.defaultFiscalYearStart) {"),
    ("weekSettingsR, specifiedLocale)", "weekSettingsR, specifiedLocale, validateFiscalYearStart(fiscalYearStart))"),
    ("weekSettings } = {}", "weekSettings, fiscalYearStart } = {}"),
    ("outputCalendar, weekSettings);", "outputCalendar, weekSettings, false, fiscalYearStart);"),
    ("specifiedLocale) {\n", "specifiedLocale, fiscalYearStart) {\n    this.fiscalYearStart = fiscalYearStart;\n"),
    (
        "alts.defaultToEN || false\n",
        "alts.defaultToEN || false,\n        alts.fiscalYearStart === undefined ? this.fiscalYearStart : alts.fiscalYearStart\n",
    ),
]:
    replace("src/impl/locale.js", old, new)

for call in ["reconfigure", "this.loc.clone"]:
    start = f"{call}({{ locale, numberingSystem, outputCalendar"
    replace("src/datetime.js", start, f"{start}, fiscalYearStart")
before("datetime", "useLocaleWeeks = false } = {}) {\n    if (!this.isValid) return this;", "useFiscalYear = false, ")
replace(
    "src/datetime.js",
    "      o.month = (q - 1) * 3 + 1;\n    }\n",
    """\
      o.month = (q - 1) * 3 + 1;
    }

    if (useFiscalYear && o.month) {
      const back = (this.month - this.fiscalYearStart + 12) % (normalizedUnit === "years" ? 12 : 3);
      o.year = this.year - (back >= this.month);
      o.month = ((this.month - back + 11) % 12) + 1;
    }
""",
)
before(
    "datetime",
    "  /**\n   * Get the quarter\n",
    """\
  get fiscalYearStart() {
    return this.isValid ? this.loc.fiscalYearStart : NaN;
  }

  get fiscalYear() {
    return this.year + (this.fiscalYearStart > 1 && this.month >= this.fiscalYearStart);
  }

  get fiscalQuarter() {
    return Math.floor(((this.month - this.fiscalYearStart + 12) % 12) / 3) + 1;
  }

""",
)
before(
    "interval",
    "    end = end.startOf(unit, opts);\n",
    "    end = end.reconfigure({ fiscalYearStart: start.fiscalYearStart });\n",
)
for token, arguments in [
    ("Q", "dt.fiscalQuarter"),
    ("QQ", "dt.fiscalQuarter, 2"),
    ("jj", "dt.fiscalYear.toString().slice(-2), 2"),
    ("jjjj", "dt.fiscalYear, 4"),
]:
    case = f'          case "{token}":\n            return this.num({arguments});\n'
    before("impl/formatter", '          case "X":\n', case)
