# Filament skipped both the clear and the invalidate under a skybox: github.com/google/filament/issues/1914
# The report gives no size; this is 1080p RGBA8.
gpumem_trace: 1
resources:
  color: {format: rgba8, size: [1920, 1080]}
  depth: {format: d32f, size: [1920, 1080], memoryless: true}
frames:
  - commands:
      - pass: scene
        color: [{resource: color, load: load, store: store}]
        depth: {resource: depth, load: clear, store: dont_care}
        draws:
          - {name: opaque, triangles: 1000, coverage: 0.6}
          - {name: skybox, fullscreen: true, z: 1, depth_test: less_equal, depth_write: false}
      - {present: color}
