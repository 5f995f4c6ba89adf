create table harvest (kind varchar(100) not null, height_cm integer not null);
