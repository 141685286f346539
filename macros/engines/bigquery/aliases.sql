{#
    BigQuery takes a bare name for a table's alias before a column, and a subquery's column before an outer alias. So
    no column may have the name of an alias in the package's SQL. test_aliases.py keeps this list whole.
#}
{% macro _bigquery_storable(columns, table) %}
    {% set aliases %}
        above absent_keys actual actual_rows added aged ahead all_entries answers any_version as_it_was aside asking
        backlog bars batches began belief beliefs believed below beside bounded by_key candidate candidates changed
        changes checked claimed compared complete conflicting conflicts contents contracted converted corrected
        correction counted covered cursor_change cut dated decided described difference differences different digests
        distinct_keys doubled doubted draft earlier ended entries entry erased event_rows every expected expected_rows
        extracts failure fallen faulty filled first_entry followed found given given_rows gone grouped guess
        guesses hashed held hold homed identified imbalance implied in_turn its journalled judged kept kept_out
        key_change key_floor key_state keys known landed landed_row largest last_truncate late later latest ledger
        lending listed live loaded logged looks lost lower_one lowest marked marks medians members misplaced model_rows
        moment moments moved moves neighbours newer newest news next_up none_read nth numbered offered oldest one
        one_row open_belief other others own pair paired pairs parsed partitions parts picked placed plain positions
        progress purged quarantined ranked reach reachable reached read_row readings reasons rejected reloaded remaining
        repeated repeats replay resync retracted retraction retractions returns reused revisions sampled saved
        scoped_rows seen set_aside sides sought source_row source_rows spanned spans spelled spoken staged standing
        starts states stays steps stored stored_rows strays streams subscribers suspect taken tally texts tied ties
        timed timeline told tombstone totals touched truncates turned_down turns twins typed_row uncorrected unfilled
        unlike unreached unread unspoken untied untruncated unwrapped valued variants verdicts versioned versions
        visible waiting wanted was whole winner withdrawal withdrawals worded
    {% endset %}
    {% set problems = [] %}
    {% for column in columns if column.name | lower in aliases.split() %}
        {% do problems.append('its query returns ' ~ column.name ~ ", which BigQuery would mix up with an alias in "
            ~ "Tidemark's SQL. Give that column another name, such as " ~ column.name ~ '_value.') %}
    {% endfor %}
    {% do tidemark._fail_on('model ' ~ table.identifier, problems) %}
    {{ return(columns) }}
{% endmacro %}
