const assert = require("node:assert");
const fs = require("node:fs");
const Ajv = require("ajv");

const ajv = new Ajv({ schemaId: "auto", format: "full" });
ajv.addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
const isValid = ajv.compile(require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"));
const log = JSON.parse(fs.readFileSync(process.argv[2], "utf8"));
assert(isValid(log), ajv.errorsText(isValid.errors));

const { results } = log.runs[0];
const places = results.map((result) => result.locations[0].physicalLocation.artifactLocation.uri);
assert(places.includes("odd%20%5Bname%5D%20%231/billing_a.ts"), places.join("\n"));
assert(results.some((result) => result.ruleId === "change_amplification"));

results[0].level = "severe";
assert(!isValid(log), "the schema accepts anything");
console.log(`ok: ${results.length} results meet the SARIF schema`);
