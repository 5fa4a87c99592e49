from support import output

program = """
import assert from 'node:assert/strict';
import { DateTime, Interval, Settings } from './src/luxon.js';

Settings.defaultZone = 'utc';
const fiscal = { useFiscalYear: true };
const day = (text, fiscalYearStart) => DateTime.fromISO(text, { fiscalYearStart });

for (let start = 1; start <= 12; start++) for (let months = 0; months < 12; months++) {
  const first = DateTime.local(2023, start, 1, { zone: 'America/New_York', fiscalYearStart: start });
  const quarter = Math.floor(months / 3);
  for (const dt of [first.plus({ months }), first.plus({ months }).endOf('month')]) {
    assert.deepEqual([dt.fiscalYear, dt.fiscalQuarter], [start === 1 ? 2023 : 2024, quarter + 1]);
    for (const [unit, from] of [['year', first], ['quarters', first.plus({ quarters: quarter })]]) {
      assert.equal(+dt.startOf(unit, fiscal), +from);
      assert.equal(+dt.endOf(unit, fiscal), from.plus({ [unit]: 1 }) - 1);
    }
    assert.equal(+dt.startOf('month', fiscal), +dt.startOf('month'));
    assert.deepEqual([dt.startOf('year').month, dt.startOf('quarter').month % 3], [1, 1]);
  }
}

const options = () => ({ fiscalYearStart: 10 });
const october = day('2024-10-05', 10);
const made = [
  DateTime.local(options()), DateTime.utc(2024, 1, options()), DateTime.fromObject({ year: 2024 }, options()),
  DateTime.fromJSDate(new Date(0), options()), DateTime.fromMillis(0, options()), DateTime.fromSeconds(0, options()),
  DateTime.fromSQL('2024-01-02', options()), DateTime.fromFormat('2024', 'yyyy', options()),
  DateTime.fromRFC2822('25 Nov 2016 13:23 Z', options()), DateTime.fromHTTP('Sun Nov  6 08:49:37 1994', options()),
  DateTime.fromFormatParser('2024', DateTime.buildFormatParser('yyyy'), options()),
  day('2024-01-02').reconfigure(options()),
];
const january = day('2024-10-05');
assert.equal(Settings.defaultFiscalYearStart, 1);
Settings.defaultFiscalYearStart = 4;
const derived = (dt) => [
  dt, dt.plus(1), dt.set({ day: 2 }), dt.setZone('Asia/Tokyo'), dt.setLocale('fr'),
  dt.reconfigure({ numberingSystem: 'beng' }), dt.startOf('year', fiscal),
];
for (const dt of [...made, ...derived(october)]) assert.equal(dt.fiscalYearStart, 10);
for (const dt of derived(january)) assert.equal(dt.fiscalYearStart, 1);
assert.deepEqual([DateTime.now().fiscalYearStart, day('2024', 1).fiscalYearStart], [4, 1]);
for (const bad of [0, 13, 1.5, '4', NaN, null]) for (const use of [
  () => day('2024', bad), () => october.reconfigure({ fiscalYearStart: bad }), () => (Settings.defaultFiscalYearStart = bad),
]) assert.throws(use, (error) => error.constructor.name === 'InvalidArgumentError');
assert.equal(Settings.defaultFiscalYearStart, 4);
Settings.defaultFiscalYearStart = 1;

const invalid = DateTime.invalid('because');
assert.deepEqual([invalid.fiscalYearStart, invalid.fiscalYear, invalid.fiscalQuarter], [NaN, NaN, NaN]);
assert(october.equals(january));
assert(october.hasSame(day('2025-09-30'), 'year', fiscal) && !october.hasSame(day('2024-09-30'), 'year', fiscal));
assert(!january.hasSame(day('2025-09-30', 10), 'year', fiscal) && !october.hasSame(day('2025-09-30'), 'year'));

const count = (from, to, ...how) => Interval.fromDateTimes(from, to).count(...how);
assert.equal(count(day('2024-09-15', 10), day('2024-10-15'), 'years', fiscal), 2);
assert.equal(count(day('2024-09-15', 10), day('2024-10-15'), 'years'), 1);
assert.equal(count(october, day('2025-10-01', 3), 'years', fiscal), 1);
assert.equal(count(day('2024-01-15', 2), day('2024-05-15'), 'quarters', { ...fiscal, useLocaleWeeks: true }), 3);

assert.equal(october.toFormat("Q QQ jj jjjj q yyyy 'Q'"), '1 01 25 2025 4 2024 Q');
assert.equal(october.toFormat('Q jjjj', { numberingSystem: 'beng' }), '১ ২০২৫');
assert.equal(day('0904-12-01', 7).toFormat('jj jjjj'), '05 0905');
"""
output("node", "--input-type=module", stdin=program)
