# osu!framework uploaded between draws, and each upload ended the pass: github.com/ppy/osu-framework/pull/5683
# The last upload overwrites a range that the first draw reads, so it cannot move. The size is ours.
gpumem_trace: 1
resources:
  screen:   {format: rgba8, size: [1920, 1080]}
  uniforms: {bytes: 1KiB}
frames:
  - commands:
      - {copy: upload, to: {resource: uniforms, offset: 0, bytes: 256}}
      - pass: menu
        color: [{resource: screen, load: clear}]
        draws: [{rect: [0, 0, 64, 64], reads: [{resource: uniforms, offset: 0, bytes: 256}]}]
      - {copy: upload, to: {resource: uniforms, offset: 256, bytes: 256}}
      - pass: menu
        color: [{resource: screen}]
        draws: [{rect: [64, 0, 64, 64], reads: [{resource: uniforms, offset: 256, bytes: 256}]}]
      - {copy: upload, to: {resource: uniforms, offset: 512, bytes: 256}}
      - pass: menu
        color: [{resource: screen}]
        draws: [{rect: [128, 0, 64, 64], reads: [{resource: uniforms, offset: 512, bytes: 256}]}]
      - {copy: overwrite, to: {resource: uniforms, offset: 0, bytes: 256}}
      - pass: cursor
        color: [{resource: screen}]
        draws: [{rect: [192, 0, 64, 64], reads: [{resource: uniforms, offset: 0, bytes: 256}]}]
      - {present: screen}
