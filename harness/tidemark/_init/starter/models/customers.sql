{#
    An example, which keeps the latest change of each customer. Add a line to seeds/customer_changes.csv and run again.
    `tidemark init --from TABLE_OR_FILE` writes a stream over data of your own.
#}
{{ config(materialized='incremental_versioned', unique_key='customer_id', meta={'tidemark': {'cursor': 'seq'}}) }}

select seq, customer_id, plan from {{ ref('customer_changes') }}
