#!/bin/sh
# The payload comes on standard input, and what is printed is the result.
jq -r .line | wc -w | jq '{words: ., by: "shell"}'
