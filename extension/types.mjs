// Prints the TypeScript types of the server's JSON Schema, which it reads from standard input.
import { json } from "node:stream/consumers";
import { compile } from "json-schema-to-typescript";

// A title on a field would become a type of its own.
const schema = JSON.parse(JSON.stringify(await json(process.stdin)), (key, value) =>
  key === "title" && typeof value === "string" ? undefined : value,
);
const bannerComment = "// Generated from the server's records by `make types`.";
process.stdout.write(
  await compile(schema, "Api", { bannerComment, additionalProperties: false, unreachableDefinitions: true }),
);
