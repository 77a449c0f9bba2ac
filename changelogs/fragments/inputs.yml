---
breaking_changes:
  - >-
    A ``nodegate_*`` variable that is given to one playbook or role alone, and that it does not read, is refused, and so
    is a misspelt one. Leave it out, or move it to the inventory. A file given with ``-e @`` may still carry the budgets
    and the bundle's settings to every playbook.
  - >-
    An empty option or variable is refused where it used to mean the default cluster, every node or one check less.
    Leave it out, or use ``default(omit)``. For no operators, write ``[]``.
  - >-
    ``nodegate_resume`` takes a live Node for a host only by the boot ID or the machine ID. Let the host answer over SSH,
    or give ``ansible_machine_id``.
  - >-
    ``accept`` and ``require`` take only a list of dicts, and ``pools`` only names, ``all`` or ``[]``, as documented. Put a
    single dict into a list, give a JSON text as ``-e '{"nodegate_accept": [...]}'``, and write ``all`` for ``true``.
  - >-
    ``scaleup`` stops with ``node-dead`` where a dead Node of another machine has a host's name, even where
    openshift-ansible would not have noticed. Add ``-e nodegate_replace=true``.
minor_changes:
  - >-
    scaleup - ``nodegate_replace`` deletes a dead worker's Node, with a copy in the report, before its host is installed
    again. It needs the new ClusterRole ``nodegate-hold``.
bugfixes:
  - >-
    A Node that another machine registered under an inventory host's name fails with ``node-is-another-machine``, where
    the host's machine ID is known.
  - >-
    The command that is printed after ``new_nodes`` came up short names the nodes that have joined, and lowers the count.
  - A ``-e`` that Ansible cuts at a space or a new line, such as ``nodegate_nodes=a, b``, is refused.
  - >-
    ``nodes_gone`` no longer passes while the Node is there under the short or the long form of its name.
  - >-
    ``nodegate_previous_boot_id`` and ``nodegate_node_addresses`` apply to the one node that ``nodegate_nodes`` names,
    and are refused beside several.
  - >-
    ``scaleup`` and ``upgrade`` gate their own hosts, whatever ``nodegate_nodes`` the inventory has. They and
    ``preflight`` refuse a wrong option of the gate before any host is changed.
