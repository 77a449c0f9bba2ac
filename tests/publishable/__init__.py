"""Checks that the collection is fit to publish, with the tools that Galaxy and the Ansible community use.

`python -m tests.publishable docs` runs one of them. Each works on a temporary copy, with tools that pip installs into
~/.cache/nodegate.

- galaxy: galaxy-importer on the built tarball.
- sanity: the tests of `ansible-test sanity` that need no download, with the exceptions in tools/generate/sanity.py.
  That leaves out ansible-doc, import, pep8, pylint and yamllint.
- modules: the programs behind the sanity tests validate-modules and runtime-metadata.
- docs: `antsibull-docs lint-collection-docs --plugin-docs`.
- docsite: a Sphinx build of the plugins' pages and docs/docsite. `--site FOLDER` keeps it.
- changelog: antsibull-changelog's two linters.
"""
