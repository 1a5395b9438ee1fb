import assert from "node:assert/strict";
import { test } from "node:test";
import { redactCredentials } from "./credentials";

test("a value under a secret name is redacted, in JSON, a form and markup", () => {
  const cases: [string, string][] = [
    [
      '{"user":{"password":"a\\"b","name":"Kim"}}',
      '{"user":{"password":"[redacted]","name":"Kim"}}',
    ],
    ['{"csrfToken" : 4711}', '{"csrfToken" : "[redacted]"}'],
    ["access_token=abc&expires=60", "access_token=[redacted]&expires=60"],
    ["<input value='abc' name=csrf>", '<input value="[redacted]" name=csrf>'],
    ['<meta name="csrf-token" content="abc">', '<meta name="csrf-token" content="[redacted]">'],
    ['["eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln"]', '["[redacted]"]'],
  ];
  for (const [text, redacted] of cases) assert.equal(redactCredentials(text), redacted);
});

test("other values stay as they are", () => {
  const text = '{"total": 41, "note": "Reset the password"} <input name=town value=Oslo> page=2';
  assert.equal(redactCredentials(text), text);
});
