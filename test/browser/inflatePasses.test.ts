import { describeOnBackEnds } from "../harness/backEnds.js";

describeOnBackEnds("inflating in other passes", ({ run }) => {
  test.each(["shadowPasses", "screenPasses"])("in the %s an inflated sphere is the larger sphere", async (kind) => {
    const results = await run(
      (stage, kind) => helpers.inflatePasses.compareInPasses(stage, helpers.inflatePasses[kind]),
      kind,
    );
    const failures = Object.entries(results).filter(([, errors]) => !errors.every((error) => error < 0.05));
    expect(failures).toEqual([]);
  });

  test("the rain's shelter follows, amount by amount and instance by instance", async () => {
    const areas = await run(async (stage) => {
      const scene = await stage.scene();
      helpers.shelter.showShelter(scene);
      const roof = BABYLON.CreateBox("roof", { size: 2 });
      roof.position.set(-4, 5, 0);
      const instance = Object.assign(roof.createInstance("other"), { position: new BABYLON.Vector3(3, 5, 0) });
      const area = (picture) => helpers.shelter.dryPatch(picture).area;
      const areas = [area(await stage.capture(scene))];
      const behavior = helpers.inflate.inflate(instance, 1);
      areas.push(area(await stage.capture(scene)));
      behavior.amount = 2;
      areas.push(area(stage.frame(scene)));
      behavior.detach();
      return [...areas, area(await stage.capture(scene))];
    });
    [8, 20, 40, 8].forEach((area, step) => expect(Math.abs(areas[step] / area - 1)).toBeLessThan(0.1));
  });
});
