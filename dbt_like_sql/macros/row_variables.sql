-- A row's kept columns, with the values that its file's path gives in `from_path`.
CASE
    WHEN variables IS NULL OR from_path IS NULL THEN coalesce(variables, from_path)
    ELSE json_merge_patch(variables, from_path)::VARCHAR
END
