# xemu reset a pool slot for each occlusion query, which ended the pass: github.com/xemu-project/xemu/pull/2995
# This frame has 24 queries, a tenth of the report's. The size is ours.
gpumem_trace: 1
resources:
  screen: {format: rgba8, size: [640, 480]}
frames:
  - commands:
      - {pass: level, color: [{resource: screen, load: clear}], draws: [{triangles: 500, coverage: 0.5}]}
      - &q {pass: object, split_by: query, color: [{resource: screen}], draws: [{rect: [0, 0, 32, 32], blend: true}]}
      - *q
      - *q
      - *q
      - *q
      - *q
      - *q
      - *q
      - *q
      - *q
      - *q
      - *q
      - *q
      - *q
      - *q
      - *q
      - *q
      - *q
      - *q
      - *q
      - *q
      - *q
      - *q
      - *q
      - {present: screen}
