description: A .vetdiff.yml that holds the defaults, with the common settings as comments.
variables:
  - name: fail_on
    description: The least severity that blocks.
    default: error
    pattern: error|warning|note|never
