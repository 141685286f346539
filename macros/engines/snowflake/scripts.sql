{#
    One block that rolls back on an error. dbt would split a plain script, and after an error leave its transaction
    open, for the next statement of DDL on that connection to commit.
#}
{% macro _snowflake_script(statements) -%}
    {%- do tidemark._fail(none, 'a name has $$ in it, which would end the block that commits a batch. Rename it.')
        if '$$' in statements -%}
execute immediate $$
begin
begin transaction
;
{{ statements }}
;
commit;
exception
    when other then
        rollback;
        raise;
end
$$
{%- endmacro %}


{#
    The update waits for any other writer. A plain read may lag behind another session's commit, which the check of
    the ledger would then miss. An update does not, so it finds no row if what this script has read is out of date.
#}
{% macro _snowflake_lock(name, shared, owner) -%}
    {%- set lock = tidemark._lock_table(owner) -%}
begin
    let seen integer := (select max(turn) from {{ lock }});
    update {{ lock }} set turn = turn + 1 where turn = :seen;
    let taken integer := sqlrowcount;
    {{ tidemark._snowflake_fail_unless(':taken > 0', tidemark._literal(
        'tidemark: another run has committed first, so this one has written nothing of its batch. Run again. '
            ~ 'If no other run is under way, ' ~ lock ~ ' has lost its row: drop it.'
    )) | indent(4) }};
end
{%- endmacro %}


{% macro _snowflake_fail_unless(condition, message) -%}
declare
    refused exception (-20001, {{ message }});
begin
    let holds boolean := (select coalesce({{ condition }}, false));
    if (not holds) then
        raise refused;
    end if;
end
{%- endmacro %}
