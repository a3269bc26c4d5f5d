import { createStormRun } from "../../../test/harness/stormRun.js";
import { seededRandom } from "../../core/random.js";

function pair(options?) {
  return [0, 1].map(() => {
    const played = createStormRun({ preset: { rate: 1, strikesPerMinute: 240 }, ...options });
    played.storm.attach(played.scene);
    return played;
  });
}

test("synced every second with 100 ms of jitter, nothing is reset and no strike is lost or doubled", () => {
  const [server, client] = pair({ wetSurfaces: { soakTime: 40 } });
  const random = seededRandom(3);
  for (const { storm } of [server, client]) {
    storm.wetSurfaces.wetness = 0.3;
    void storm.transitionToAsync({ rate: 30, strikesPerMinute: 400 }, 30);
  }
  let last = 0;
  server.run(1500, (frame) => {
    client.run(1);
    expect(Math.abs(client.storm.time - last - 0.016)).toBeLessThan(0.002);
    expect(Math.abs(client.storm.wetSurfaces.wetness - server.storm.wetSurfaces.wetness)).toBeLessThan(0.005);
    last = client.storm.time;
    if (frame % 62 === 0) client.storm.syncTime(server.storm.time + 0.2 * (random() - 0.5));
  });
  expect(Math.abs(client.storm.time - server.storm.time)).toBeLessThan(0.1);
  expect(Math.abs(client.storm.rain.rate - server.storm.rain.rate)).toBeLessThan(0.2);
  expect(client.storm.rain.rate).toBeLessThan(29);
  // One more or less may have fallen at the very end.
  const count = server.strikes.length - 1;
  expect(count).toBeGreaterThan(100);
  const places = ({ strikes }) => strikes.slice(0, count).map(({ x }) => x);
  expect(places(client)).toEqual(places(server));
});

test.each([20, 1, -1, -6])("a clock that is off by %d s agrees within 2 s, without a jump or a strike twice", (lag) => {
  const [steady, client] = pair();
  const { storm } = client;
  client.run(500);
  let server = storm.time + lag;
  let last = storm.time;
  storm.syncTime(server);
  client.run(125, (frame) => {
    server += 0.016;
    expect(Math.abs(storm.time - last - 0.016)).toBeLessThan(Math.abs(lag) / 100);
    last = storm.time;
    if (frame % 30 === 0) storm.syncTime(server);
  });
  for (const clock of [storm, storm.rain, storm.wetSurfaces, storm.lightning])
    expect(clock.time).toBeCloseTo(server, 6);
  client.run(500);
  steady.run(Math.round(storm.time / 0.016));
  expect(client.strikes.map(({ x }) => x)).toEqual(steady.strikes.map(({ x }) => x));
  expect(client.thunders.length).toBe(new Set(client.thunders).size);
  expect(Math.abs(client.thunders.length - steady.thunders.length)).toBeLessThan(2);
});

test("setting the time ends a sync, and a bad time is refused", () => {
  const [{ storm, run }] = pair();
  storm.syncTime(100);
  storm.time = 5;
  for (const bad of [NaN, "7", undefined]) expect(() => storm.syncTime(bad)).toThrow(/Storm: time must be/);
  run(10);
  expect(storm.time).toBeCloseTo(5.16, 9);
});

test("time that is wound back does not count twice, for the transition or the wetness", () => {
  const [steady, client, joiner] = [...pair({ wetSurfaces: { soakTime: 40 } }), pair()[0]];
  for (const { storm } of [steady, client]) void storm.transitionToAsync("downpour", 20);
  client.run(400);
  client.storm.syncTime(client.storm.time - 4.8);
  client.run(100);
  joiner.storm.restore(client.storm.serialize());
  for (const { run } of [client, joiner]) run(400);
  steady.run(600);
  for (const { storm } of [client, joiner]) {
    expect(storm.time).toBeCloseTo(steady.storm.time, 6);
    expect(storm.rain.rate).toBeCloseTo(steady.storm.rain.rate, 3);
    expect(storm.wetSurfaces.wetness).toBeCloseTo(steady.storm.wetSurfaces.wetness, 2);
  }
});

test("a part that is paused by itself is not moved", () => {
  const [{ storm, run }] = pair({ rain: { timeScale: 0, maxDrops: 30 } });
  storm.syncTime(1);
  run(125);
  expect([storm.time, storm.rain.time]).toEqual([expect.closeTo(3), 0]);
});

test("lightning that was off for a while strikes with the others again", () => {
  const players = pair();
  for (const { storm, run } of players) {
    run(50);
    storm.lightning.strikesPerMinute = 170;
    run(50);
  }
  players[1].storm.enabled = false;
  for (const { storm, run, strikes } of players) {
    run(100);
    storm.enabled = true;
    strikes.length = 0;
    run(200);
  }
  expect(players[0].strikes.length).toBeGreaterThan(5);
  expect(players[1].strikes).toEqual(players[0].strikes);
});
