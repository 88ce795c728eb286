/** Ends a run with the tests that were skipped, and one plain line of totals. */
export default class SummaryReporter {
  onTestRunEnd(modules, unhandledErrors) {
    const tests = modules.flatMap((module) => [...module.children.allTests()]);
    const inState = (state) => tests.filter((test) => test.result().state === state);
    const brokenFiles = modules.filter((module) =>
      [module, ...module.children.allSuites()].some((suite) => suite.errors().length > 0),
    );
    const skipped = inState('skipped');
    for (const test of skipped.filter(({ fullName }) => fullName.includes('(needs '))) {
      console.log(`Skipped: ${test.module.relativeModuleId} > ${test.fullName}`);
    }
    const failed = inState('failed').length + brokenFiles.length + unhandledErrors.length;
    const rest = skipped.length > 0 ? `, ${skipped.length} skipped` : '';
    console.log(`${inState('passed').length} passed, ${failed} failed${rest}`);
  }
}
