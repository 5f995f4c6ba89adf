create table fallen (team varchar(100) not null, tick bigint not null);
