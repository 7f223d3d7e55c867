- id: sphinx-evidence-validate
  name: validate evidence maps
  description: Check each changed map against the map contract.
  entry: sphinx-evidence validate
  language: python
  files: (?i)\.doubt\.(json|ya?ml)$

- id: sphinx-evidence-check
  name: check claims and evidence
  description: Run every offline check. Any file may be quoted, so any change runs it.
  entry: sphinx-evidence check
  language: python
  additional_dependencies: [".[code]"]
  pass_filenames: false
  always_run: true

- id: sphinx-evidence-fix
  name: check claims and follow code that moved
  description: Repair sources that only moved or were renamed, then run every offline check.
  entry: sphinx-evidence check --fix
  language: python
  additional_dependencies: [".[code]"]
  pass_filenames: false
  always_run: true
