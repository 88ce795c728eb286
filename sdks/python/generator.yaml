# Strings in place of enum classes: `hold="group"`, `job.state == "ready"`.
literal_enums: true
docstrings_on_attributes: true
post_hooks:
  - ruff check --isolated --no-cache --no-respect-gitignore --fix-only --select=F401,I .
  - ruff format --isolated --no-cache --no-respect-gitignore .
