description: A FastAPI package with a router, its models and a store.
variables:
  - name: name
    description: The package's name, such as line_items.
    pattern: '[a-z][a-z0-9_]*'
  - name: model
    description: The model's class.
    default: '{{ name | replace("_", " ") | title | replace(" ", "") }}'
    pattern: '[A-Z]\w*'
  - name: prefix
    description: The path of the routes.
    default: '/{{ name | replace("_", "-") }}'
    pattern: '(/[\w-]+)+'
