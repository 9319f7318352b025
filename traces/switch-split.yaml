# switch-merged.yaml with the offscreen pass in the middle of the scene, which must be stored and loaded again.
gpumem_trace: 1
resources:
  scene: {format: rgba8, size: [1920, 1080]}
  inset: {format: rgba8, size: [256, 256], keep: true}
frames:
  - commands:
      - pass: first half
        color: [{resource: scene, load: clear}]
        draws: [{triangles: 2000}]
      - pass: inset
        color: [{resource: inset, load: clear}]
        draws: [{fullscreen: true}]
      - pass: second half
        color: [{resource: scene}]
        draws: [{triangles: 2000, blend: true, seed: 1}]
      - {present: scene}
