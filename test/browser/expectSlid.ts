/** Each result of `helpers.shatter.slide` is the moved model's picture, but for a few pixels on edges. */
export function expectSlid(results, tolerance = 0.02) {
  const failed = Object.entries(results).filter(
    ([, r]) => !(r.wrong <= tolerance) || r.disturbed > 0 || r.compiled > 0,
  );
  expect(Object.fromEntries(failed)).toEqual({});
}
