-- What a classifier is to read of the posts in the frame `unread`.
SELECT digest, {{ ref('model_text') }} AS text FROM {{ ref('raw_posts') }} JOIN unread USING (source, day, post_id)
