-- `post_id` without the digest that tells it from other posts with that id.
regexp_replace(post_id, {{ var('id_suffix') }}, '')
