description: A team rule with its fixture, under .vetdiff/rules, for `vetdiff rules test`.
variables:
  - name: id
    description: The rule's name, such as no-legacy-client.
    pattern: '[a-z0-9][a-z0-9-]*'
  - name: language
    description: One of python, javascript, typescript, go and java.
    default: python
    pattern: python|javascript|typescript|go|java
  - name: extension
    description: The fixture's extension.
    default: '{{ {"python": "py", "javascript": "js", "typescript": "ts", "go": "go", "java": "java"}[language] }}'
    pattern: '[a-z]+'
