- id: phionyx-gate
  name: phionyx-gate
  description: Refuses a commit after a claim that did not pass.
  entry: python -P -m phionyx_gate.hosts.pre_commit
  language: python
  pass_filenames: false
  always_run: true
  # A warning that nothing is known comes with a pass, whose output is otherwise hidden.
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
