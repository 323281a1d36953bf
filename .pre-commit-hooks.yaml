# A change to one file can open a path into another, so both hooks scan the
# whole project, whatever the commit holds.
- id: thawcheck
  name: thawcheck
  description: Fail when untrusted data reaches pickle or one of its relatives.
  entry: thawcheck scan
  language: golang
  pass_filenames: false

- id: thawcheck-new
  name: thawcheck (new findings)
  description: Fail only for findings with a path through the lines being committed.
  entry: thawcheck scan --since HEAD
  language: golang
  pass_filenames: false
