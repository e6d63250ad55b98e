# Adds the items of contentkiln-support to another crate's rustdoc JSON, and points that crate's re-exports at them.
def offset: 10000000;
def shift: if type == "number" then . + offset elif type == "array" then map(shift) else . end;
def shift_ids:
    walk(if type == "object" then
        with_entries(if .key | IN("id", "items", "impls", "variants", "fields", "tuple", "implementations")
                     then .value |= shift else . end)
    else . end);
def shift_keys: with_entries(.key |= (tonumber + offset | tostring));

$support[0] as $theirs
| ($theirs.paths | to_entries | map(select(.value.crate_id == 0) | {key: (.value.path | join("::")), value: (.key | tonumber | shift)})
    | from_entries) as $by_path
| .paths as $paths
| .index |= with_entries(.value |=
    if .inner.use.id? then .inner.use.id |= ($by_path[$paths[tostring].path // [] | join("::")] // .) else . end)
| .index += ($theirs.index | with_entries(.value |= (.links = {} | shift_ids)) | shift_keys)
| .paths += ($theirs.paths | shift_keys)
