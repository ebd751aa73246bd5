-- name: ReportServices :exec
INSERT INTO service_reports (service, ready, checked_at) SELECT unnest(@services::text[]), unnest(@ready::boolean[]), now()
ON CONFLICT (service) DO UPDATE SET ready = excluded.ready, checked_at = excluded.checked_at;
