site_name: eulac
strict: true
use_directory_urls: false # so that it opens from a folder
theme:
  name: readthedocs
  highlightjs: false # it would be fetched from elsewhere
extra_css: [style.css]
hooks: [docs/hooks.py]
exclude_docs: |
  hooks.py
  __pycache__/
not_in_nav: /repository/
validation: {omitted_files: warn, unrecognized_links: warn, anchors: warn}
markdown_extensions:
  - pymdownx.superfences
  - toc: {permalink: true, slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}}
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: numpy
            docstring_section_style: list
            heading_level: 3
            inherited_members: [fit, predict, is_new, novelty_score]
            filters: ["!^_"]
            merge_init_into_class: true
            show_root_heading: true
            show_root_full_path: false
            show_source: false
nav:
  - index.md
  - Tutorials: [tutorial-scan.md, tutorial-suite.md]
  - Your data: [your-data.md, audit.md, review.md, monitor.md, media.md, files.md, large-data.md, examples.md]
  - In Python: [library.md, deep.md, api.md]
  - The suite: [add-a-method.md, suite.md, reports.md]
  - Background: [methods.md, results.md, architecture.md]
