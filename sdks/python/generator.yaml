# Strings in place of enum classes: `hold="group"`, `job.state == "ready"`.
literal_enums: true
docstrings_on_attributes: true
# generate.py formats the code, after its own changes.
post_hooks: []
