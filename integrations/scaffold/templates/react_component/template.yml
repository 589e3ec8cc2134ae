description: A typed React component in a folder of its own.
variables:
  - name: name
    description: The component's name, such as OrderCard.
    pattern: '[A-Z][A-Za-z0-9]*'
  - name: styles
    description: Whether to add a CSS module.
    default: true
