description: A working rule plugin in Python, with its helper and a fixture.
variables:
  - name: name
    description: The plugin's name, which is its folder's too.
    default: todo-tickets
    pattern: '[a-z0-9][a-z0-9-]*'
verbatim: [vetdiff_plugin.py]
