-- Results wait here until their runs are known to be new. A label is the text that describes a
-- test's metric, kept once rather than on each of its rows.
create or replace temp table staged_labels (
    label integer,
    test_id varchar,
    metric varchar,
    unit varchar,
    original_unit varchar,
    higher_is_better boolean,
    param_values varchar,
    named_params varchar
);

create or replace temp table staged_results (
    run integer,
    label integer,
    line bigint,
    status varchar,
    value double,
    baseline_value double,
    mean_s double,
    max_s double,
    spread double,
    samples bigint,
    median_s double,
    min_s double,
    baseline_mean_s double,
    baseline_median_s double,
    baseline_min_s double
);
