/* First in, first out: the ring of LRU, which only a fill moves. */
#ifndef GM_MEMORY_POLICY_FIFO_H
#define GM_MEMORY_POLICY_FIFO_H

#include "models/memory/policy/lru.h"

#define gm_fifo_hit(set, way) ((void)0)
#define gm_fifo_fill gm_lru_fill
#define gm_fifo_replace gm_lru_replace

#endif
