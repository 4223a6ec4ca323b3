// The report that every reporter writes, one JSON object a line, so that a run cut short leaves what it had.
// `../report.py` reads it.
"use strict";
const { appendFileSync } = require("node:fs");

const destination = process.env.CLAIM_GATE_REPORT;
const stringify = JSON.stringify;

exports.write = (kind, fields) => appendFileSync(destination, `${stringify({ kind, ...fields })}\n`);
