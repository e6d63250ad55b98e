<?xml version="1.0" encoding="utf-8"?>
<XnaContent>
  <Asset Type="Quest.Keep"><Walls>4</Walls><Towers>10 20</Towers></Asset>
</XnaContent>
