 disp 5
 db $$$$
 ent
