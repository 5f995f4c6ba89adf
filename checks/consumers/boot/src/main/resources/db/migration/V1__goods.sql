create table goods (name varchar(20) primary key, unit_price int not null);
insert into goods values ('tea', 3);
