// Tries the new helpers, then compares what the project exports, emits and schedules with the original in argv[2].
const assert = require('assert');
const fs = require('fs');
const path = require('path');
const ts = require(path.resolve('node_modules/typescript'));

// Most files are the same on both sides, and are transpiled once.
const transpiled = new Map();
require.extensions['.ts'] = (module, file) => {
  const source = fs.readFileSync(file, 'utf8');
  if (!transpiled.has(source)) transpiled.set(source, ts.transpile(source, { module: 'commonjs', target: 'es2020' }));
  module._compile(transpiled.get(source), file);
};
const load = (root, name) => require(path.resolve(root, 'src', name));

const { isScheduler, popScheduler, scheduleOnce, scheduleRepeating } = load('.', 'internal/util/scheduling');
const args = load('.', 'internal/util/args');
const { Subscription, VirtualTimeScheduler } = load('.', 'index');

const clock = new VirtualTimeScheduler(undefined, 50), parent = new Subscription(), ran = [], list = [1, clock];
assert(isScheduler(clock) && !isScheduler({}));
assert(popScheduler(list) === clock && !popScheduler(list) && list.length === 1);
assert(args.popNumber && args.popResultSelector && !args.popScheduler && !args.isScheduler);

const note = (what) => () => ran.push(what + clock.frame);
const once = scheduleOnce(parent, clock, 3, note('once'));
scheduleOnce(parent, clock, 5, note('cancelled')).unsubscribe();
scheduleOnce(parent, clock, 20, note('orphan'));
assert.strictEqual(scheduleRepeating(parent, clock, 4, note('again')), undefined);
clock.schedule(() => assert(once.closed), 6);
clock.schedule(() => parent.unsubscribe(), 10);
clock.flush();
assert.deepStrictEqual(ran, ['once3', 'again4', 'again8']);

function cases(rx, operators) {
  const ticks = (clock) => rx.interval(4, clock).pipe(rx.take(6));
  const windows = rx.mergeMap((window) => window.pipe(rx.toArray()));
  async function* slowly() {
    yield* [1, 2];
  }
  return {
    iterable: (clock) => rx.scheduled(new Set([1, 2, 3]), clock),
    asyncIterable: (clock) => rx.scheduled(slowly(), clock),
    observeOn: (clock) => ticks(clock).pipe(rx.observeOn(clock, 3)),
    observeError: (clock) => rx.throwError(() => 'no').pipe(rx.observeOn(clock, 3)),
    timeout: (clock) => ticks(clock).pipe(rx.timeout({ each: 3, first: 9, with: () => rx.of('late'), scheduler: clock })),
    expand: (clock) => rx.of(1, 2).pipe(rx.expand((n) => (n < 5 ? rx.of(n + 2).pipe(rx.delay(2, clock)) : []), 1, clock)),
    bufferTime: (clock) => ticks(clock).pipe(rx.bufferTime(7, 5, clock)),
    fullBuffers: (clock) => ticks(clock).pipe(rx.bufferTime(11, null, 2, clock)),
    windowTime: (clock) => ticks(clock).pipe(rx.windowTime(7, 5, clock), windows),
    fullWindows: (clock) => ticks(clock).pipe(rx.windowTime(11, null, 2, clock), windows),
    combineLatest: (clock) => rx.combineLatest([rx.of(1), ticks(clock)], clock),
    merge: (clock) => rx.merge(rx.of(1, clock), ticks(clock), 1, clock).pipe(operators.merge(rx.of(2), 2, clock)),
    concat: (clock) => rx.concat([1], [2], clock).pipe(operators.concat([3], clock), rx.startWith(0, clock)),
    timer: (clock) => rx.timer(5, clock),
    generate: (clock) => rx.generate(0, (n) => n < 3, (n) => n + 1, clock),
    bindCallback: (clock) => rx.bindCallback((done) => done(1), clock)(),
  };
}

async function trace(rx, observable, stopAt) {
  const clock = new rx.VirtualTimeScheduler(), events = [];
  const log = (...words) => events.push(JSON.stringify([clock.frame, ...words]));
  const subscription = observable(clock).subscribe({
    next: (value) => log('next', value),
    error: (error) => log('error', String(error)),
    complete: () => log('complete'),
  });
  // One action at a time, so that promises settle in between and work that repeats for ever comes to an end.
  for (let step = 0; step < 60 && clock.actions.length; step++) {
    if (step === stopAt) subscription.unsubscribe();
    log('pending', ...clock.actions.map((action) => action.delay));
    const action = clock.actions.shift();
    if (!action) break;
    clock.frame = action.delay;
    action.execute(action.state, action.delay);
    await new Promise(setImmediate);
  }
  return events;
}

(async () => {
  const sides = ['.', process.argv[2]].map((root) => [load(root, 'index'), load(root, 'operators')]);
  assert.deepStrictEqual(...sides.map((side) => side.map((exported) => Object.keys(exported).sort())));
  for (const name in cases(...sides[0])) for (const stopAt of [0, 2, null]) {
    const traces = await Promise.all(sides.map((side) => trace(side[0], cases(...side)[name], stopAt)));
    assert.deepStrictEqual(...traces, `${name} has changed:\n${traces.join('\n')}`);
  }
})();
