{{ config(materialized='view') }}

{{ mimic_readings() }}
