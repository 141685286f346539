{#
    What a claim keeps in the ledger's column `_redo`: a JSON object with the `run` that made its drafts, its `steps`,
    and the ledger `rows` that close it. Anyone who can write to the ledger can write one, so no text of it becomes SQL.
    A name in it only picks among the stream's own tables and their columns, and a value becomes a literal.
#}

{% macro _claim_facts(ledger, claim) %}
    {% set steps, rows = [], [] %}
    {% for step in claim.steps %}
        {% do steps.append({
            'kind': step.kind,
            'table': tidemark._path_of(step.relation),
            'by': step.by | map(attribute='name') | list,
            'telling': step.telling | map(attribute='name') | list,
        }) %}
    {% endfor %}
    {% for row in claim.rows %}
        {% do rows.append({}) %}
        {% for name in ledger.types if row.get(name) is not none %}
            {% do rows[-1].update({name: row[name] | string}) %}
        {% endfor %}
    {% endfor %}
    {{ return({'run': tidemark._run_stamp(), 'steps': steps, 'rows': rows}) }}
{% endmacro %}


{# The ledger's newest row if it is a claim: its `batch`, its `facts` as `text` and parsed, and its `run` if valid. #}
{% macro _newest_claim(ledger) %}
    {% set newest = tidemark._row(
        'select batch, outcome, _redo from ' ~ ledger.relation ~ ' order by batch desc limit 1',
        'Look for an open claim.'
    ) %}
    {% if not newest or newest.outcome != 'claimed' %}
        {{ return(none) }}
    {% endif %}
    {% set text = newest['_redo'] or '' %}
    {% set facts = fromjson(text, {}) if text.startswith('{') else {} %}
    {% set run = facts.run if tidemark._full_match(tidemark._run_stamp_pattern(), facts.run | string) else none %}
    {{ return({'batch': newest.batch, 'text': text, 'facts': facts, 'run': run}) }}
{% endmacro %}


{# The stream's open claim, or none: its `batch`, and its `steps` and `rows`, or else the `flaw` that it has. #}
{% macro _open_claim(ledger) %}
    {% set found = tidemark._newest_claim(ledger) %}
    {% if not found %}
        {{ return(none) }}
    {% endif %}
    {% set told, steps, rows = tidemark._items_of(found.facts.steps), [], [] %}
    {% for row in tidemark._items_of(found.facts.rows) if row is mapping %}
        {% do rows.append(dict(row, batch=found.batch + loop.index)) %}
    {% endfor %}
    {% for step in told if found.run %}
        {% do steps.append(tidemark._told_step(ledger, step, tidemark._draft(ledger, loop.index, found.run))) %}
    {% endfor %}

    {% set is_statements = found.text.startswith('[') %}
    {% set flaw = 'it holds SQL, as the claims of Tidemark 0.1 and 0.2 did, and stored SQL is never run. If one of '
            ~ 'those releases left it, a run of that release finishes it' if is_statements
        else 'no run of Tidemark wrote it' if not (found.run and rows)
        else tidemark._first(steps | map(attribute='flaw') | select) %}
    {# Its writer may just have closed it, and dropped the drafts. #}
    {% if flaw and tidemark._newest_claim(ledger) != found %}
        {{ return(tidemark._open_claim(ledger)) }}
    {% endif %}
    {{ return({
        'batch': found.batch, 'flaw': flaw, 'rows': rows, 'steps': steps | selectattr('relation') | list,
        'removes_rows': ('["removals", ' if is_statements else '"kind": "remove"') in found.text,
    }) }}
{% endmacro %}


{# The step that a claim tells of, or its `flaw`. It has neither if its table is gone, which is restored afterwards. #}
{% macro _told_step(ledger, told, draft) %}
    {% if told is not mapping or told.kind not in ['remove', 'append', 'replace'] %}
        {{ return({'flaw': 'no run of Tidemark wrote it'}) }}
    {% endif %}
    {% set relation = ledger.find_table(ledger.stream, told.table | string) %}
    {% if not relation %}
        {{ return({'flaw': 'it names ' ~ tojson(told.table | string) ~ ', which is no table of this stream'}) }}
    {% endif %}
    {% set stored, drafted = tidemark._columns_of(relation), tidemark._columns_of(draft) %}
    {% if not drafted %}
        {{ return({'flaw': 'its work table ' ~ draft ~ ' is missing'}) }}
    {% elif not stored %}
        {{ return({}) }}
    {% endif %}

    {% set step = {'kind': told.kind, 'relation': relation, 'draft': draft, 'names': tidemark._expressions(drafted)} %}
    {% for role in ['by', 'telling'] %}
        {% set columns = [] %}
        {% for name in tidemark._items_of(told[role]) %}
            {% set column = tidemark._find_column(stored if told.kind == 'remove' else drafted, name | string) %}
            {% if not column %}
                {{ return({'flaw': 'it names the column ' ~ tojson(name) ~ ', which ' ~ relation ~ ' lacks'}) }}
            {% endif %}
            {% do columns.append(column) %}
        {% endfor %}
        {% do step.update({role: columns}) %}
    {% endfor %}
    {{ return(step) }}
{% endmacro %}


{% macro _items_of(value) %}
    {{ return(value if value is sequence and value is not string and value is not mapping else []) }}
{% endmacro %}
