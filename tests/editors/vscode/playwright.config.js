// The limits are for a slow, busy machine. Nothing waits for longer than it has to.
export default {
  outputDir: "../../../target/vscode",
  reporter: "list",
  // The tests share one editor and run in order, so a failure would spoil the rest.
  workers: 1,
  maxFailures: 1,
  timeout: 300_000,
  expect: { timeout: 60_000 },
};
