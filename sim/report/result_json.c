/* The JSON document of a result. sim/report/result_schema.c describes it. */
#include "sim/report/frames.h"
#include "sim/report/json.h"

static json_t *identity_json(const struct gm_result *result, const struct gm_setting *const *set)
{
    json_t *settings = json_object();
    for (; set && *set; set++)
        json_object_set_new(settings, (*set)->path, gm_setting_json(&result->config, *set));
    return json_pack("{si ss so so ss so si}", "gpumem_result", 1, "version", PACKAGE_VERSION, "trace",
                     gm_json_text(result->trace->path), "config", gm_json_text(result->config.name), "model",
                     gm_model_name(result->config.pipeline.model), "set", settings, "frames",
                     (int)result->frame_count);
}

static void add_scalar(json_t *object, const struct gm_scalar *scalar, const struct gm_result *result)
{
    if (!scalar->timed || result->timing)
        gm_json_set_path(object, scalar->path, gm_json_number(gm_scalar_value(scalar, result)));
}

static void add_columns(json_t *object, const struct gm_result *result, const char *const *columns)
{
    for (; *columns; columns++) {
        const struct gm_scalar *scalar = gm_scalar_find(*columns);
        if (scalar)
            add_scalar(object, scalar, result);
        else if (!json_object_get(object, *columns))
            json_object_set_new(json_object_get(object, "set"), *columns,
                                gm_setting_json(&result->config, gm_setting_find(*columns, NULL)));
    }
}

void gm_json_add_stats(json_t *object, const struct gm_result *result, const double *stats)
{
    for (enum gm_stat stat = 0; stat < GM_STAT_COUNT; stat++)
        if (gm_stats[stat].scope == GM_SCOPE_PASS && (result->timing || !gm_stat_is_timed(stat)))
            gm_json_set_path(object, gm_stats[stat].path, gm_json_number(stats[stat]));
}

static json_t *pass_json(const struct gm_result *result, const struct gm_pass_result *pass)
{
    json_t *object = json_pack("{so}", "name", gm_json_text(pass->name));
    gm_json_add_stats(object, result, pass->stats);
    json_object_set_new(object, "bound", gm_json_text(pass->bound));
    json_object_set_new(object, "strategy", gm_json_text(pass->strategy));
    if (pass->strategy)
        json_object_update_new(object, json_pack("{s[ii] sI sI so so so}", "tile_px",
                                                 (int)pass->tile_width_px, (int)pass->tile_height_px,
                                                 "partial_renders", (json_int_t)pass->partial_renders,
                                                 "batches", (json_int_t)pass->batches, "depth_bytes",
                                                 gm_json_number(pass->depth_bytes), "geometry_bytes",
                                                 gm_json_number(pass->geometry_bytes), "overflow",
                                                 gm_json_text(pass->overflow)));
    return object;
}

static json_t *traffic_json(const struct gm_result *result, const struct gm_traffic *row)
{
    return json_pack("{so so ss so so so}", "pass", gm_json_text(result->passes[row->pass].name), "resource",
                     gm_json_text(result->resources[row->resource].name), "cause", gm_causes[row->cause].name,
                     "read_bytes", gm_json_number(row->read_bytes), "write_bytes",
                     gm_json_number(row->write_bytes), "estimated_bytes",
                     gm_json_number(row->estimated_bytes));
}

static json_t *resource_json(const struct gm_resource_result *resource)
{
    return json_pack("{so so so so}", "name", gm_json_text(resource->name), "footprint_bytes",
                     gm_json_number(resource->footprint_bytes), "ratio",
                     resource->ratio > 0 ? gm_json_number(resource->ratio) : json_null(),
                     "uncompressed_because", gm_json_text(resource->refusal));
}

static json_t *add_list(json_t *object, const char *key)
{
    json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

json_t *gm_result_json(const struct gm_result *result, const struct gm_setting *const *set,
                       const char *const *columns)
{
    json_t *object = identity_json(result, set);
    if (columns) {
        add_columns(object, result, columns);
        return object;
    }
    for (const struct gm_scalar *scalar = gm_scalars(); scalar->path; scalar++)
        add_scalar(object, scalar, result);
    json_t *passes = add_list(object, "passes"), *traffic = add_list(object, "traffic");
    json_t *resources = add_list(object, "resources");
    for (uint32_t i = 0; i < result->pass_count; i++)
        json_array_append_new(passes, pass_json(result, &result->passes[i]));
    for (uint32_t i = 0; i < result->traffic_count; i++)
        json_array_append_new(traffic, traffic_json(result, &result->traffic[i]));
    for (uint32_t i = 0; i < result->resource_count; i++)
        json_array_append_new(resources, resource_json(&result->resources[i]));
    if (result->timing)
        json_object_set_new(object, "rings", gm_rings_json(result));
    return object;
}
