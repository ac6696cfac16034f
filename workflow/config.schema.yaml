$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
required: [datasets, methods, experiments]
properties:
  name:
    description: The folder under results/. "paper" and "redrawn" are taken.
    type: string
    pattern: "^\\w[\\w.-]*$"
    not: {enum: [paper, redrawn]}
    default: run
  seed: {description: Seeds all splits and methods., type: integer, minimum: 0, default: 0}
  strict: {description: Fail the run on any status but ok., type: boolean, default: false}
  configurations: {description: Choices of known classes., type: integer, minimum: 1, default: 10}
  samples: {description: Draws of rows per configuration., type: integer, minimum: 1, default: 10}
  sizes: &sizes
    description: Rows per trial.
    type: object
    additionalProperties: false
    default: {}
    properties:
      labelled: &count {type: integer, minimum: 1}
      unlabelled: *count
      test: *count
  only_datasets: &names
    description: A list of names, or one comma-separated string.
    type: array
    items: {type: string}
    default: []
  only_methods: *names
  only_experiments: *names

  methods:
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        estimator: {description: A class's import path., type: string, pattern: "^\\w+(\\.\\w+)+$"}
        external: {description: A rule writes the predictions., type: boolean, default: false}
        params: {description: The class's arguments., type: object, default: {}}
        given:
          description: Truth that the method is handed.
          type: array
          items: {enum: [theta, labels]}
          default: []
        tables: &tables
          description: The tables that it is in.
          type: array
          items: {enum: [table1, extended]}
          default: [table1, extended]
        samples: {description: An upper limit for a costly method., type: integer, minimum: 1}
        threads: {description: Threads per fit., type: integer, minimum: 1, default: 1}
        timeout: {description: Seconds per fit., type: number, exclusiveMinimum: 0, default: 600}
        memory_mb: {description: Memory per fit., type: integer, minimum: 1, default: 4000}

  datasets:
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        format: {enum: [delimited, libsvm, idx, cifar, svhn, gaussians], default: delimited}
        path: {description: Short for one local file., type: string}
        url: {description: Short for one download., type: string}
        sha256: &sha256 {type: string, pattern: "^[0-9a-fA-F]{64}$"}
        files:
          description: Files whose rows are pooled. For idx, images and labels in turn.
          type: array
          default: []
          items:
            type: object
            additionalProperties: false
            properties:
              path: {description: A local file., type: string}
              urls: {description: Tried in order., type: array, minItems: 1, items: {type: string}}
              name: {description: Its path in the cache and the mirror., type: string}
              member: {description: The file to take from a zip., type: string}
              sha256: *sha256
              md5: {type: string, pattern: "^[0-9a-fA-F]{32}$"}
              unverified: {description: A wrong checksum is no error., type: boolean}
        label_column: {description: A name or a position., type: [integer, string], default: -1}
        ignore_columns: {type: array, items: {type: [integer, string]}, default: []}
        categorical_columns: {type: array, items: {type: [integer, string]}, default: []}
        delimiter: {description: By default detected., type: string, minLength: 1, maxLength: 1}
        decimal: {description: By default detected., enum: [".", ","]}
        means:
          description: For gaussians, each class's mean. Covariances are the identity.
          type: array
          minItems: 2
          items: {type: array, items: {type: number}}
        tables: *tables
        samples: {description: An upper limit for a costly data set., type: integer, minimum: 1}
        note: {description: A footnote for the tables., type: string}

  experiments:
    type: object
    propertyNames: {pattern: "^[A-Za-z]\\w*$"}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [show]
      properties:
        show:
          description: What is drawn from the trials.
          enum: [table, curves, bars, theta_sensitivity, theta_estimation, convergence, epochs]
        table: {description: Take this table's methods and data sets., enum: [table1, extended]}
        datasets: *names
        methods: *names
        except: *names
        reference: {description: The method that the others are tested against., type: string}
        extends: {description: An experiment whose fits are reused., type: string}
        on_request: {description: Run only when named., type: boolean, default: false}
        configurations: *count
        samples: *count
        sizes: *sizes
        known: *count
        scale: {description: "Scale features to [0, 1].", type: boolean, default: true}
        vary:
          description: Every combination of these values is run.
          type: object
          additionalProperties: false
          default: {}
          properties:
            theta_true: {type: array, minItems: 1, items: {type: number, exclusiveMinimum: 0, maximum: 1}}
            theta_given: {type: array, minItems: 1, items: {type: [number, "null"], exclusiveMinimum: 0, maximum: 1}}
            shift: {type: array, minItems: 1, items: {type: number, minimum: 1}}
            labelled: &counts {type: array, minItems: 1, items: *count}
            unlabelled: *counts
            rows: *counts
            epochs: *counts
