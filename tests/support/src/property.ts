/** Parameters for `fc.assert`. `BATON_SEED` and `BATON_RUNS` make a run different or longer. */
export function propertyRuns(quickRuns = 100) {
  return { seed: Number(process.env.BATON_SEED ?? 1), numRuns: Number(process.env.BATON_RUNS ?? quickRuns) };
}
