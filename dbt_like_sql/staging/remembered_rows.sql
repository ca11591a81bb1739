-- Some files' rows, of which those in `forgotten_rows` keep only their places, so that the ledger still adds up.
WITH held AS NOT MATERIALIZED (
    FROM {{ condition('rows') }}
)

FROM held ANTI JOIN forgotten_rows USING (source, file, version, record)
UNION ALL BY NAME
SELECT source, file, version, record, line, stands_for, 'forgotten' AS reason
FROM held SEMI JOIN forgotten_rows USING (source, file, version, record)
