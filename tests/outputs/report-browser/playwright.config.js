export default {
  outputDir: "../../../target/report",
  reporter: "list",
  workers: 1,
  // For a slow, busy machine.
  timeout: 120_000,
  use: {
    offline: true,
    viewport: { width: 1120, height: 900 },
    launchOptions: {
      executablePath: process.env.CHROMIUM,
      args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"],
    },
  },
};
